words:
  - period comparison
  - period over period
  - compared with the previous period
  - compared to the previous period
  - against the previous period
  - versus the previous period
  - vs the previous period
  - vs previous period
  - 环比分析
  - 与上期对比
  - сравнение периодов
  - сравнение с прошлым периодом
  - сравнение с предыдущим периодом
title: {en: "{subject} against the period before", zh: "{subject}环比", ru: "{subject}: сравнение с прошлым периодом"}
period: recent
components:
  - {measure: key, compare: true, required: true}
  - {by: place, top: 8, compare: true}
  - {by: any, top: 8, compare: true, repeat: 4}
most_breakdowns: 4
