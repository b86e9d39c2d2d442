words: [ranking, rankings, leaderboard, leaderboards, league table, ranking overview, 排行榜, рейтинг, рейтинги]
title: {en: "{subject} rankings", zh: "{subject}排行", ru: "{subject}: рейтинги"}
components:
  - {by: entity, top: 10, repeat: 3}
  - {by: place, top: 10}
  - {by: any, top: 10, repeat: 4}
most_breakdowns: 4
