words:
  [regional, regional overview, regional analysis, regional breakdown, geographic, geographical,
   地区分析, 区域分析, 地域分析, региональный обзор, региональный анализ, география]
title: {en: "{subject} by place", zh: "{subject}地区分布", ru: "{subject}: география"}
components:
  - {measure: key}
  - {by: place, top: 15, required: true}
  - {by: place, top: 15}
  - {by: place, measure: second, top: 15}
  - {by: time, split: place}
