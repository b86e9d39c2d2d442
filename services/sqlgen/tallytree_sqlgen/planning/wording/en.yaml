# What planning says in English. Every other language's file has the same keys and {places}.

joints:
  and: " and "
  or: " or "
  comma: ", "
  clause: "; "
  sentence: "{text}."
  quoted: '"{text}"'
  word: " "
  counted: "{count} {unit}"

units:
  day: [day, days]
  week: [week, weeks]
  month: [month, months]
  quarter: [quarter, quarters]
  year: [year, years]

grains:
  hour: hour
  day: day
  week: week
  month: month
  quarter: quarter
  year: year
  weekday: weekday
  month_of_year: month of the year
  hour_of_day: hour of the day

periods:
  trailing: last {span}
  trailing_one: past {unit}
  to_same_day: "{name} to the same day"
  to_date: "{unit} to date"
  this_day: today
  this_week: this week
  this_month: this month
  this_quarter: this quarter
  this_year: this year
  last_day: yesterday
  last_week: last week
  last_month: last month
  last_quarter: last quarter
  last_year: last year
  ago: "{span} ago"
  ahead: in {span}
  whole: "{count} full {unit}s"
  last_whole: last {count} full {unit}s
  quarter: Q{quarter} {year}
  month: "{month} {year}"
  months: January February March April May June July August September October November December
  year: "{year}"
  between: "{first} to {last}"
  from: from {first}
  until: up to {last}
  all: all dates
  fiscal: "{name} (fiscal)"
  resolved: "{name} ({days})"

titles:
  by: "{what} by {groups}"
  by_quoted: "{what} by {groups}"
  over_time: "{what} by {unit}"
  top_of: top {count} {things} by {what}
  bottom_of: bottom {count} {things} by {what}
  page: statistics
  top: top {count}
  bottom: bottom {count}
  except: except {values}
  filtered: filtered

reading:
  count: number of {of}
  count_distinct: number of different {of}
  sum: sum of {of}
  avg: average of {of}
  min: minimum of {of}
  max: maximum of {of}
  rows: rows in {table}
  metric: "{name} ({definition})"
  narrowed: "{what} where {test}"
  concat: " with "
  share: "{of} as a share of the total"
  share_within: "{of} as a share of the total in each {groups}"
  shift: "{of} {when}"
  compared: compared with the value {when}
  unfinished: The present period is not over yet.
  compared_span: "{span} earlier"
  compared_period: in the period before
  compared_periods: "{count} periods before"
  step: '"{name}" is {plan}'
  grain: "{grain} of {of}"
  fiscal: fiscal {grain} (from {month})
  bins: "{of} in ranges of {width}"
  by: "{what}, by {groups}"
  details: "{columns} for each row of {table}"
  distinct: the different values of {groups}
  where: where {test}
  both: " and "
  either: " or "
  having: only groups where {test}
  top: top {count} by {by}
  bottom: bottom {count} by {by}
  per: "{top} within each {groups}"
  sorted_up: sorted by {by}, ascending
  sorted_down: sorted by {by}, descending
  limit: first {count} rows
  no_empty_groups: groups with no rows are left out
  empty_groups: groups with no rows are shown too
  joins: joined on {joins}
  inferred: "{join} (inferred from the data)"
  is: "{of} is {values}"
  is_not: "{of} is not {values}"
  among: "{of} is among ({plan})"
  given: "{of} is given"
  empty: "{of} is empty"
  not: not ({test})
  anywhere: "{of} contains {text}"
  start: "{of} starts with {text}"
  end: "{of} ends with {text}"
  during: "{of} is {days}"
  one_day: on {day}
  exists: there is a row in {table}
  exists_where: there is a row in {table} with {test}
  other_chart: A {chart} chart does not fit this result, so it is a {instead}.

labels:
  count: "{of}"
  count_distinct: different {of}
  count_apart: "{of}"
  count_distinct_apart: different {of}
  sum: "{of}"
  avg: average {of}
  min: minimum {of}
  max: maximum {of}
  share: share of {of}
  rate: "{part} as a share of {of}"
  previous: "{of}, period before"
  per: "{of} per {row}"

choices:
  which: Which do you mean?
  this: Do you mean this?
  similar: I can't find {words} in this data. Do you mean this?
  all: "{filter} in every component"
  last: "{filter} in the last component only"
  remove: Remove "{what}"
  no_filters: Remove all filters

refusals:
  unknown: I can't find {words} in this data, and I won't answer by leaving words out.
  NO_SUCH_DATA: This data does not hold what the request needs. Ask about something that it holds.
  NOT_UNDERSTOOD: I can't tell what to compute from that. Try a simpler wording.
  CANNOT_COMBINE: These things can't be combined into one right answer. Ask for them one at a time.
  READ_ONLY: I only read your data, and never change it. Nothing was changed.
  part: I can't plan the part "{part}", and I won't leave it out.
  unfiltered: I can't apply "{filter}" to "{part}", because the data does not connect them. Ask for it on its own.
  too_many: A page holds up to {count} components. Remove some, or start another page.
  no_component: "This page has no such component. It has: {titles}."
  last_component: That would leave the page empty. Ask a new question instead.
  no_filter: This page has no such filter to remove.
  no_period: This page has no period to compare with an earlier one. Name one first, as in "last month".
  nothing_fits: No component of this page can be changed that way. Name one, as in "make the second chart a table".
  written_sql: '"{part}" is SQL, which only a language model can change. Ask for it in full.'
  theme_needs: The theme "{theme}" needs {role}, and I find none for {subject} in this data.

roles:
  time: a date
  place: a country, region or city
  category: a category
  entity: named things to rank
  any: something to group by

notes:
  default_period: "No period was named, so I took the latest whole one in the data: {period}. Name another to change it."
  outside_data: The data runs from {first} to {last}, so it has nothing for {period}.
  partly_compared: The data starts on {first}, so the period before is not covered in full.
  unfiltered: '"{part}" is unchanged, because that filter does not apply to it.'
  slot_skipped: The theme's component "{part}" is left out, because it has no single reading in this data.
  broken_theme: 'The theme file "{name}" is skipped: {problem}'
  memories: "Memories used: {facts}."
  model_down: The built-in planner stood in for the model. {why}
  memory_down: Memory is down, so I could not look for words of similar meaning.
  written_sql: "The language model wrote this SQL itself: check that it means what you asked."

suggestions:
  by_month: "{what} by month"
  top: top 5 {things} by {what}
  by: "{what} by {group}"
  count: number of {things}
  overview: "{what} overview"
