# English words about pages rather than data. Other languages are translated first.
# Lists are comma-separated phrases.

# What a request may open or close with, to no effect.
lead_in: >-
  please, now, ok, okay, then, and, actually, can you, could you, would you, i want, i need,
  i would like, i'd like, let's, to see, build, create, generate, make me, show, give, get me, display,
  draw, prepare, me, us, a page with, a page showing, a page of, a page that shows, a page
article: a, an, the, our, this, that
courtesy: please, thanks, thank you, instead, too, as well, from the page, from this page, to the page, to this page

# Between the parts of a request for several components.
separator: and also, and then, and, plus, as well as, along with, together with
grouping: by, per, for each, across
ranking: top, bottom, best, worst
share: share, shares, percentage, percentages, proportion, proportions, mix
trend: trend, timeline, over time
cadence: hourly, daily, weekly, monthly, quarterly, yearly
total: total, overall
# A piece that opens with one of these goes on with the one before it.
continuation: >-
  sort, sorted, order, ordered, rank, ranked, group, grouped, split, broken, list, bin, color,
  separated, divided, segmented, categorized, categorised, partitioned, filtered,
  colour, colored, coloured, stacked, in, as, with, where, only, from, showing
# A request with one of these goes on to say how its one chart is drawn.
drawing_detail: visualize, visualise, bin, binning, binned, axis, asc, desc, ascending order, descending order
preposition: in, for, during, from, since, over, within, at, on

# Beside a theme's own word.
theme_filler: page, report, dashboard, view, general, overall, quick, short, full, complete, executive, performance
theme_link: of, on, about, for
everything: data, database, business, everything, all data, all the data

# Edits.
add: add, also show, also add, also give me, append
remove: remove, hide, get rid of, take out, take away, take off, lose, without, no
# These may be about the data too.
destroy: delete, drop, clear, reset, cancel
change: change, switch, set, turn, make, update, replace, convert, use, swap
keep: only, just, keep only, keep just, keep
instead_of: instead of, in place of, rather than
compare: compare with, compare to, compare it with, compare it to, compared with, compared to, versus, vs, against
earlier: previous, last, prior
into: to, into, with, as, for
new_row: a, an, new, one, another
all: all, every, any, both, all the, all of the
filter: filter, filters, filtering, condition, conditions, restriction
period: period, date, dates, time, date range, time range, range, year, quarter, month
no_period: all time, all dates, any date, all years, the whole period, whole period, all history
limit: limit, top n, top, ranking
comparison: comparison, comparisons, change
grain: grain, granularity, interval, grouping
unit: hour, day, week, month, quarter, year
page: it, them, page, everything, chart, charts, chart type, graph
component: chart, charts, graph, graphs, plot, component, card, panel, widget, tile, one, breakdown
components: charts, graphs, tables, kpis, figures, pies
drawing: chart, charts, graph, graphs, plot
target_link: the, of, by, with, on, for, about, per, showing
ordinals:
  - first, 1st
  - second, 2nd
  - third, 3rd
  - fourth, 4th
  - fifth, 5th
  - sixth, 6th
  - seventh, 7th
  - eighth, 8th
  - ninth, 9th
  - tenth, 10th
last: last, final
charts:
  kpi: kpi, kpis, figure, figures, key figures
  table: table, tables
  bar: bar, bars, column
  line: line, lines
  area: area
  pie: pie, pies, donut
  scatter: scatter, scatterplot
  histogram: histogram
  heatmap: heatmap, heat map
