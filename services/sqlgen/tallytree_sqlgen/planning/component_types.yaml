# The kinds of component. A result gets the first one that suits it, and a table if none does.
#
# `needs` lists the shapes of result that a type can draw, and `suits` those that it is best for.
# In a shape, a count is exact or [least, most]:
#   groups, measures   the plan's dimensions and measures
#   columns            the columns of a plan that lists rows
#   numbers            how many of all those are numbers
#   timeline           grouped by consecutive periods
#   ranked, per_group  cut to a top N; within each value of a group
#   shares, binned     every measure is a share of a whole; a number is grouped into ranges
kpi:
  use: single figures, with no groups
  needs: [{groups: 0, measures: [1, 99]}]
  suits: [{}]
histogram:
  use: how one number is spread
  needs: [{groups: 1, measures: 1}, {columns: [1, 99], numbers: 1}]
  suits: [{binned: true}]
pie:
  use: shares of a whole, with one group
  needs: [{groups: 1, measures: 1}, {columns: 2, numbers: 1}]
  suits: [{shares: true, timeline: false, ranked: false}]
line:
  use: change over time
  needs: &along_an_axis
    - {groups: [1, 2], measures: [1, 6]}
    - {columns: [2, 7], numbers: [1, 7]}
  suits:
    - {timeline: true, ranked: false, groups: 1}
    - {timeline: true, ranked: false, groups: 2, measures: 1}
bar:
  use: comparing or ranking groups
  needs:
    - {groups: [1, 99], measures: [1, 6]}
    - {columns: [2, 7], numbers: [1, 7]}
  suits: [{groups: 1}, {groups: 2, measures: 1, per_group: false}]
area:
  use: a total and its parts over time
  needs: *along_an_axis
scatter:
  use: two numbers against each other
  needs: [{groups: [1, 99], numbers: [2, 99]}, {columns: [2, 99], numbers: [2, 99]}]
heatmap:
  use: one measure by two groups
  needs: [{groups: 2, measures: 1}]
table:
  use: rows, or anything else
  needs: [{}]
  suits: [{}]
