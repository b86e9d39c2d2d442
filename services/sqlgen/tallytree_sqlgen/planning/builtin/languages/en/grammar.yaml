# The words that give a request its structure. Lists are comma-separated phrases.

# What each phrase does in a request: a kind, then its meanings.
keywords:
  aggregate:
    count: >-
      number, number of, numbers of, count, counts, count of, counts of, how many, no of, num of, # of, #,
      total number, total number of, total count, total count of, amount of, frequency, frequency of,
      frequencies, how often, how many times, number of times, rowcount, row count, tally, quantity of
    sum: sum, sum of, summed, total, totals, combined, total amount of, in total, altogether, aggregate
    avg: average, averages, avg, mean, averaged, on average, typical
    min: minimum, min, minimal
    max: maximum, max, maximal
  # Asks for a number without saying how to aggregate it.
  how_much: how much, how much money, amount of money
  distinct: distinct, unique, different, distinctive, various, combinations, separate
  group:
    by: by, over, across, based on, according to, in terms of, regarding, depending on, as a function of, wise
    each: per, each, for each, in each, of each, from each, for every, every, each of, by each, within each, individual
    split: >-
      grouped by, group by, groups by, grouping by, group them by, group, grouped, grouping, groups,
      broken down by, break down by, breakdown by, broken out by, break down, split by, split, split out, segregated, separated, break into,
      separated by, segmented by, segregated by, partitioned by, categorized by, categorised by,
      classified by, aggregated by, distinguished by, differentiated by, colored by, coloured by, color by,
      colour by, coloring by, color coded by, coded by, color code, color, colors, colored,
      colour, colours, coloured, coloring, stacked by, stack by, facet by,
      faceted by, faceting on, trellised by, filtered by, sub grouped by, subgrouped by, one dot per, one point per
    add: also by, and also by, further by, split it by, split that by
  bin: bin, bins, binned, binning, bucket, buckets, bucketed
  versus:
    against: vs, versus, v, v s, v/s, against, compared to, compared with, in comparison to, relative to
    relation: >-
      relationship, relationships, relation, correlation, correlations, correlate, correlated, correlates,
      relate, relates, related, affect, affects, impact, influence, effect
    change: vary, varies, varied, varying, change, changes, changed, changing, evolve, evolves, evolved, behave, differ, differs
    compare: compare, compares, comparing, comparison, compared
  spread: distribution, distributions, distributed, breakdown, spread
  grain:
    hour: hour, hours
    day: day, days, date
    week: week, weeks
    month: month, months
    quarter: quarter, quarters
    year: year, years
    weekday: weekday, weekdays, day of week, day of the week, days of the week, week day
    month_of_year: month of year, month of the year, calendar month
    hour_of_day: hour of day, hour of the day, time of day
  # These group by themselves, with no "by".
  cadence:
    hour: hourly
    day: daily, day by day
    week: weekly, week by week
    month: monthly, month by month
    quarter: quarterly
    year: yearly, annual, annually, year by year
    auto: over time, across time, through time, by time, with time, trend, trends, trended, timeline, time series, history of
  rank:
    high: top, best, leading
    low: bottom, worst
  superlative:
    high: most, highest, largest, biggest, greatest, most highly
    low: least, fewest, lowest, smallest
  commonest:
    high: most common, most frequent, most popular, most commonly, most frequently, most often, commonest, most used, busiest
    low: least common, least frequent, least popular, least commonly, least frequently, least often, rarest, quietest
  comparison:
    ">": ">, over, above, more than, greater than, higher than, larger than, bigger than, exceeding, exceeds, exceed, in excess of"
    ">=": ">=, ≥, at least, no less than, not less than, no fewer than, greater than or equal to, more than or equal to"
    "<": <, under, below, less than, fewer than, lower than, smaller than
    "<=": <=, ≤, at most, no more than, up to, less than or equal to
    "=": =, ==, equal to, equals, equal, exactly
    "!=": "!=, <>, ≠, not equal to"
    between: between, in the range, in the range of, range between, ranging from
  # The start of a comparison that is split by its noun: "a higher price than".
  degree:
    ">": more, higher, greater, larger, bigger
    "<": less, fewer, lower, smaller
  than: than
  # These follow their number.
  bound:
    ">=": or more, or above, or higher, or greater, and above, and up, and over
    "<=": or less, or fewer, or below, or lower, and below, and under
  like:
    anywhere: contain, contains, containing, include, includes, including, like, matching, mentions, mentioning
    start: start with, starts with, starting with, begin with, begins with, beginning with, prefix
    end: end with, ends with, ending with, ending in, ends in, suffix
  # Announces a piece of text.
  letters: letter, letters, substring, string, word, words, character, characters, phrase
  blank: empty, null, blank, missing, unknown, not set
  sort: >-
    sort, sorted, sorting, sort by, sorted by, order, ordered, order by, ordered by, ordering, rank, ranked,
    ranked by, rank by, arranged by, in order of, in the order of
  direction:
    high: descending, desc, descending order, desc order, decreasing, decreasing order, descendingly, reverse order
    low: ascending, asc, ascending order, asc order, increasing, increasing order, ascendingly
    first: >-
      oldest first, alphabetically, alphabetical, alphabetic, alphabetical order, alphabetic order, a to z,
      lexicographic order, lexicographical order, chronologically, chronological order
    last: >-
      newest first, z to a, reverse alphabetical order, reversed alphabetical order, reverse alphabetically,
      reversed lexicographical order, reverse lexicographical order
  axis:
    x: x, x axis, horizontal axis, bar, bars
    y: y, y axis, vertical axis
  chart:
    bar: >-
      bar chart, bar charts, bar graph, bar graphs, bar plot, barchart, column chart, column charts,
      column graph, stacked bar, stack bar
    line: line chart, line charts, line graph, line graphs, line plot, as a line, trend line
    area: area chart
    pie: pie, pie chart, pie graph, donut, donut chart
    scatter: >-
      scatter, scatter plot, scatter plots, scatterplot, scatterplots, scatter chart, scatter charts, scatter graph,
      group scatter, grouped scatter, xyplot, xy plot
    histogram: histogram, histograms
    heatmap: heatmap, heat map
    table: as a table, in a table, as table
    any: >-
      plot, plots, plotted, chart, charts, graph, graphs, visualize, visualise, visualizing, visualization,
      visualisation, draw, small multiple, small multiples
  share:
    fraction: share, shares, share of, percentage, percentage of, percent, percent of, %, % of, pct, fraction, fraction of
    # Beside groups this asks for a pie of the numbers themselves.
    proportion: proportion, proportions, proportion of
  ratio:
    prefix: ratio of, ratio between
    infix: /, divided by
  growth: growth, growth rate, grow, grew
  # The same measure, one period earlier.
  earlier:
    day: day before, previous day, prior day
    week: week before, previous week, prior week
    month: month before, previous month, prior month
    quarter: quarter before, previous quarter, prior quarter
    year: year before, previous year, prior year, a year earlier, same period last year
    auto: previous period, prior period, period before
  stepwise:
    day: day over day
    week: week over week, week on week, wow
    month: month over month, month on month, mom
    quarter: quarter over quarter, quarter on quarter, qoq
    year: year over year, year on year, yoy
  not: >-
    not, non, never, except, except for, excluding, exclude, other than, outside, outside of, isn't, aren't,
    wasn't, weren't, don't, doesn't, didn't, haven't, hasn't, not a single, neither, apart from
  without: without, no, missing, lacking, zero
  and: and, &, +, as well as, along with, together with, but, plus, and also, with their, with its, with the corresponding, followed by
  or: or, nor
  both: both
  all:
    all: all
    any: any
  "is": is, are, was, were, being
  preposition:
    of: of
    plain: in, for, at, on, during, within, among, amongst, as, about, named, called, through, under, between
    from: from, out of
    to: to, into
    # What follows describes the thing before, and is not asked for.
    having: with, w/, has, have, had, having, include, includes, including, contain, contains, containing, whose, where, who, that
  # Verbs that choose between two links to one table.
  way:
    from: depart, departs, departed, departing, departures, leave, leaves, leaving, originate, originates, originating, outgoing, outbound
    to: arrive, arrives, arrived, arriving, arrivals, land, lands, landed, landing, incoming, inbound
  list: list, list of, lists, listing
  details: details, all details, information, all information, info, all info, everything, all columns
  # The rows of whatever table is meant.
  rows: rows, records, entries, observations, occurrences, instances
  when: when
  mine: my
  refine: only, just, instead, what about, how about, switch to, change to, change it to, make it, same for
  drop: drop, remove, clear, forget, ignore, undo, lift
  setting:
    filter: filter, filters, restriction, condition
    period: date filter, time filter, period filter, all time, all dates, date range
    top: limit, ranking
  # Words whose absence changes no number.
  filler: >-
    a, an, the, please, pls, plz, thanks, show, shows, showing, shown, display, displays, displayed, displaying,
    give, gives, giving, get, find, finding, tell, see, view, me, us, we, our, i, you, can, could, would, should,
    will, like, want, need, let's, let, help, what, what's, whats, which, there, their, its, it, them, they, he, she,
    his, her, his or her, he or she, each record, each row, by value, together, report the, him, this, these, those, do, does, did, done, be, been, now, then, here, how, also, too,
    same, build, create, make, generate, page, report, dashboard, statistics, stats, calculate, calculating, compute,
    computing, return, returns, returning, retrieve, identify, determine, provide, present, output, look up, know,
    some, either, ever, such, so, corresponding, respective, respectively, correspond,
    corresponds, exist, exists, listed, recorded, in the database, in the data, dataset, data, database, table,
    overall, attribute, attributes, field, column, columns, interval, intervals, one, ones, each one, someone,
    result with, the result, represent, represents, representing, depict, depicts, depicting, illustrate, indicating,
    simple, general, vertical, horizontal, stacked, multiple, separately, side by side, legend, axes, axis, label,
    labels, labeled, labelled, dots, points, line, lines,
    panel, panels, facet, facets, format, form, pairs, just the number, single number, in part, currently, specific,
    particular, certain, given, actually, really, as well, in all, of all time, of them, of those, of these, out there, whichever,
    whatever, anyone, anybody, somebody, something, themselves, itself, whether,
    i am, am, interested in, wonder, wondering, curious, tell me about, ok, okay, hey, quick,
    quickly, entire, whole, known, involved,
    so far, in general, on record, on file, stored, possible, still, already, just one, kindly, name the, state the, print, fetch, select, obtain, extract, search for, at all, used to, whom, if any, i'd

# The two ends of a range. "High to low" and "largest first" are directions.
ends:
  high: high, highest, large, largest, big, biggest, most, more, greatest, top
  low: low, lowest, small, smallest, least, less, few, fewest, bottom

# A request that starts with one of these asks to change the data.
writes:
  always: delete, truncate, erase, wipe, purge, insert, alter
  # These are ordinary talk too, so they count only beside a table's or column's name.
  with_data: drop, remove, update, set, change, add, rename, modify, edit, clear, replace, increase, decrease, raise, overwrite, create table
  # "Drop the filter" is about the page.
  not_beside: filter, filters, chart, page, grouping, limit, change in, change to, change it to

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
  halves:
    - h1, first half, 1st half
    - h2, second half, 2nd half, last half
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
    month: mtd, month to date, so far this month, this month so far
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
    since: since, starting, starting from, starting in, on or after, in or after
    onwards: onwards, onward, or later, and later, or after, to now, to present, to the present, to date
    after: after, later than
    before: before, prior to, earlier than
    until: until, till, through, up to, on or before, in or before
    of: of
    within: of, in, of the
    listed: and, or, vs, versus
    first: first
    final: last, final, latest
    year: year, the year, year of, the year of
    ordinal: st, nd, rd, th

numbers:
  words: one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve
  # These count what comes before them: "ordered more than once".
  times: once, twice
  multipliers: {k: 1000, thousand: 1000, million: 1000000, billion: 1000000000}
