words:
  [trends, trend analysis, trend overview, trend report, trend page, trend dashboard,
   趋势分析, 趋势概览, анализ динамики, обзор динамики, тренды]
title: {en: "{subject} trends", zh: "{subject}趋势", ru: "{subject}: динамика"}
components:
  - {by: time, required: true}
  - {by: time, measure: second}
  - {by: time, split: category}
  - {by: weekday}
