# What planning says in English. Every other language's file has the same keys and {places}.

joints:
  and: " and "
  or: " or "
  comma: ", "
  clause: "; "
  sentence: "{text}."
  quoted: '"{text}"'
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
  whole: "{span} in full"
  quarter: "{year}-Q{quarter}"
  month: "{year}-{month:02}"
  year: "{year}"
  between: "{first} to {last}"
  from: from {first}
  until: up to {last}
  all: all dates
  resolved: "{name} ({days})"

titles:
  by: "{what} by {groups}"
  by_grain: "{what} by {groups}"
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
  median: median of {of}
  rows: rows in {table}
  metric: "{name} ({definition})"
  narrowed: "{what} where {test}"
  concat: " with "
  share: "{of} as a share of the total"
  share_within: "{of} as a share of the total in each {groups}"
  shift: "{of} {when}"
  compared: each beside its value {when}
  compared_span: "{span} earlier"
  compared_period: in the period before
  compared_periods: "{count} periods before"
  step: '"{name}" is {plan}'
  grain: "{grain} of {of}"
  bins: "{of} in ranges of {width}"
  by: "{what}, by {groups}"
  details: "{columns} for each row of {table}"
  distinct: the different values of {groups}
  where: where {test}
  having: only groups where {test}
  top: top {count} by {by}
  bottom: bottom {count} by {by}
  per: "{top} within each {groups}"
  limit: first {count} rows
  no_empty_groups: groups with no rows are left out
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
