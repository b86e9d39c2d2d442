# English for the built-in planner. Lists are comma-separated phrases.

# What each phrase does in a request: a kind, then its meanings.
keywords:
  aggregate:
    count: "number of, count, count of, how many, no of, num of, # of, #, total number of, total count of, amount of"
    sum: sum, sum of, total, overall, combined, how much, total amount of
    avg: average, avg, mean
    min: minimum, min, earliest
    max: maximum, max, latest
  distinct: distinct, unique, different
  group:
    replace: by, per, each, for each, in each, of each, from each, for every, across, grouped by, group by, broken down by, break down by, breakdown by, split by
    add: also by, and also by, further by
  grain:
    hour: hour
    day: day, days, date
    week: week, weeks
    month: month, months
    quarter: quarter, quarters
    year: year, years
    weekday: weekday, weekdays, day of week, day of the week
  # These group by themselves, with no "by".
  cadence:
    hour: hourly
    day: daily, day by day
    week: weekly, week by week
    month: monthly, month by month
    quarter: quarterly
    year: yearly, annual, annually, year by year
    auto: over time, trend, timeline
  rank:
    high: top, best, leading
    low: bottom, worst
  superlative:
    high: most, highest, largest, biggest, greatest
    low: least, fewest, lowest, smallest
  comparison:
    ">": ">, over, above, more than, greater than, higher than, larger than, bigger than, exceeding, exceeds"
    ">=": ">=, ≥, at least, no less than"
    "<": <, under, below, less than, fewer than, lower than, smaller than
    "<=": <=, ≤, at most, no more than, up to
    "=": =, ==, equal to, equals, exactly
    "!=": "!=, <>, ≠, not equal to"
    between: between
  sort: sort, sorted, sort by, sorted by, order by, ordered by, ranked by, rank by
  direction:
    high: descending, desc, in descending order, high to low, highest first, largest first
    low: ascending, asc, in ascending order, low to high, lowest first, smallest first
    first: oldest first, alphabetically, in alphabetical order, a to z
    last: newest first, z to a
  chart:
    bar: bar chart, bar graph, bars, column chart, as a bar
    line: line chart, line graph, as a line
    area: area chart
    pie: pie, pie chart, donut chart
    scatter: scatter, scatter plot, scatterplot, scatter chart
    histogram: histogram
    heatmap: heatmap, heat map
    table: as a table, in a table, as table
  not: not, non, except, except for, excluding, exclude, other than, outside, outside of, but not, isn't, aren't
  without: without, with no, missing
  and: and, &, as well as, along with
  or: or
  "is": is, are, was, were
  preposition:
    plain: in, of, for, at, on, during, within, among, where, whose, named, called
    from: from, out of
    to: to, into
    # "Orders that include a book" asks for whole orders.
    having: with, has, have, had, having, include, includes, including, contain, contains, containing
  list: list, list of
  mine: my
  refine: only, just, instead, what about, how about
  # Words whose absence changes no number.
  filler: >-
    a, an, the, all, please, pls, thanks, show, display, give, get, find, tell, see, view, me, us, we,
    our, i, you, can, could, would, like, want, need, let's, what, what's, whats, which, who, that,
    there, their, its, it, them, do, does, did, be, been, now, then, as, here,
    same, build, create, make, generate, draw, plot, chart, graph, visualize,
    visualise, page, report, dashboard, statistics, stats, breakdown, showing, shows, calculate,
    compute, in total, altogether, made, placed, based, located

# A request that starts with one of these asks to change the data.
writes:
  always: delete, truncate, erase, wipe, purge, insert, alter
  # These are ordinary talk too, so they count only beside a table's or column's name.
  with_data: drop, remove, update, set, change, add, rename, modify, edit, clear, replace, increase, decrease, raise, overwrite, create table
  # "Drop the filter" is about the page.
  not_beside: filter, filters, chart, page, grouping, limit

dates:
  months:
    - january, jan
    - february, feb
    - march, mar
    - april, apr
    - may
    - june, jun
    - july, jul
    - august, aug
    - september, sep, sept
    - october, oct
    - november, nov
    - december, dec
  quarters:
    - q1, first quarter, 1st quarter
    - q2, second quarter, 2nd quarter
    - q3, third quarter, 3rd quarter
    - q4, fourth quarter, 4th quarter
  units:
    day: day, days
    week: week, weeks
    month: month, months
    quarter: quarter, quarters
    year: year, years
  days_ago:
    - today
    - yesterday
    - day before yesterday
  to_date:
    month: mtd, month to date
    quarter: qtd, quarter to date
    year: ytd, year to date, so far this year, this year so far
  words:
    this: this, current
    previous: last, previous, prior
    trailing: last, past, over the last, over the past, previous
    ago: ago
    range_start: from, between
    range_end: to, through, until, till, -, –
    and: and
    since: since, starting, starting from
    after: after
    before: before, prior to
    until: until, till, through, up to
    of: of
    year: year, the year
    ordinal: st, nd, rd, th

numbers:
  words: one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve
  multipliers: {k: 1000, thousand: 1000, million: 1000000, billion: 1000000000}

# Short forms in names of tables and columns.
abbreviations:
  {acct: account, addr: address, amt: amount, arr: arrival, cat: category, cust: customer,
   dep: departure, dept: department, dest: destination, dob: birth date, dt: date, emp: employee,
   fname: first name, lname: last name, mgr: manager, prod: product, qty: quantity,
   sched: scheduled, temp: temperature, txn: transaction}

irregular_plurals: {person: people, child: children, man: men, woman: women}

# Each line is one meaning in common business use. It is tried only for words that the data lacks,
# and earlier phrases are preferred. A phrase after the bar is understood, but never looked for.
glossary:
  - revenue, sales, sales amount, total amount, order total, total, amount | turnover, takings, total invoiced
  - total, total amount, amount | order value, value
  - quantity, units | units sold, items sold, quantity sold, volume
  - price, unit price, list price
  - customer, client, buyer
  - order, purchase, invoice
  - product, item, article | goods
  - employee, staff, worker
  - sales rep, support rep, account manager, salesperson, rep | sales representative, support representative
  - manager, supervisor, reports to | boss
  - supplier, vendor
  - store, shop, outlet
  - company, organization, organisation, firm
  - category, product type
  - country, nation
  - nationality, citizenship
  - state, province
  - city, town
  - county
  - postal code, postcode, zip code, zip
  - salary, wage, pay
  - gender, sex
  - shipping, freight, shipping cost, postage
  - usa, united states, us, united states of america | america
  - uk, united kingdom, great britain | britain
  - uae, united arab emirates

# Numbers that mean nothing when added up. With no aggregate named, these are averaged.
averaged: >-
  age, average, avg, delay, duration, grade, height, humidity, latitude, longitude, margin, mean,
  pct, percent, percentage, pressure, price, rank, rate, rating, ratio, score, speed, temperature

# Columns that "from X" and "to X" point at.
directions:
  from: from, origin, source, sender, departure, start, pickup
  to: to, destination, target, recipient, receiver, arrival, end, dropoff

# What a row's first and last name are called together.
name: name, full name
