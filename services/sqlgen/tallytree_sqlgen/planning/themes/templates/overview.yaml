words: [overview, dashboard, summary, snapshot, at a glance, key figures, kpis]
title: {en: "{subject} overview", zh: "{subject}概览", ru: "{subject}: обзор"}
period: recent
components:
  - {measure: key, compare: true}
  - {by: time}
  - {by: place, top: 10}
  - {by: category, chart: pie}
  - {by: any, top: 10}
  - {by: entity, measure: average, top: 10}
  - {by: any, top: 10, repeat: 4}
most_breakdowns: 4
