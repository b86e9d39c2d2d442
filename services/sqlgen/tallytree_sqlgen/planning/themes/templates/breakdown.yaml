words: [breakdown, breakdowns, composition, breakdown overview, 构成分析, 结构分析, анализ структуры]
title: {en: "{subject} breakdown", zh: "{subject}构成", ru: "{subject}: структура"}
components:
  - {}
  - {by: category, chart: pie, repeat: 2}
  - {by: place, top: 10}
  - {by: any, top: 10, repeat: 4}
most_breakdowns: 4
