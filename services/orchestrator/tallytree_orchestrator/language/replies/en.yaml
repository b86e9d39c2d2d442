# Every fixed sentence that the agent says. Each language has the same keys and {fields}.

# What `progress` says as a stage begins.
stage.recall: Recalling
stage.extract: Reading the request
stage.theme: Choosing a theme
stage.confirm: Confirming what to show
stage.preview: Previewing the data
stage.build: Building the page
stage.chat: Replying
stage.tool: Using a tool
stage.remember: Remembering
# And once a stage has taken a while.
slow_recall: Still recalling. The embedding model may be loading, or downloading the first time
slow_planning: Still reading. This may be waiting for the embedding model, or for the language model

# What `reasoning_delta` says.
recalling: Looking for what you have told me before.
times: "Time: {items}."
places: "Place: {items}."
measures: "Measures: {items}."
components: "Components: {items}."
separator: "; "
several_readings: This can be read in {count} ways.
no_page: There is no page to make of this.
template_theme: The page follows the {theme} template.
free_theme: The page is laid out freely, from your words.
open_theme: The theme depends on what you mean.
will_show: "The page will show: {items}."
will_ask: Asking which you mean.
checking_sql: Checking the SQL, without running it.
fetching: Checking the SQL and fetching the rows.
building: Laying out the results.
chatting: This needs a reply in words, not a page.
using_tool: Using the {name} tool.
remembering: Keeping what you said for later.
not_remembered: Memory is down, so what you said was not kept.

# Replies.
memory_down: Memory is down, so nothing was recalled, and this message may not be remembered.
memory_used: "From memory: {fact}"
truncated: "{title}: only the first {count:,} rows are shown."
noted: "I'll remember: {fact}"
no_standing_filter: >-
  That is not a standing filter: don't count on a later page to follow it, unless your request says
  so or uses a term that it defines.
this_page_only: This holds for this page and its follow-ups only. For a new page, say it again.
choose: Reply with a number, or with the words of one option.
greeting: >-
  I turn questions about your data into SQL and a page, and I remember what you tell me about
  yourself.
welcome: Any time.
known: "You told me:"
not_known: "I don't know: you haven't told me that."
cannot_remember: Memory is down, so nothing was remembered. Say it again once it is back.
cannot_recall: Memory is down, so I can't look that up. Try again once it is back.
not_about_data: >-
  I can't answer that from your data. For open conversation, set TALLYTREE_MODEL_URL and
  TALLYTREE_MODEL.
no_source: >-
  No data is connected yet. Give a database with --data PATH, or run `tallytree demo` to try sample
  data.
suggestions: "You could ask:"
too_many_rounds: >-
  I stopped after {rounds} rounds of using tools, without reaching an answer. Try a narrower
  question.

# Approvals.
approve_plan: "Show this page? {title}"
approve_sql: Run this SQL?
approve_tool: Use {name} like this?
decide: "Reply approve, reject with a reason, or edit {example}."
decide_several: >-
  A reply answers the first of these. For another, put its id after the word, as in: approve {id}
rejected: You rejected {action}, so it did not run.
approved: "What you approved gave:"
the_plan: the plan
the_sql: the SQL
reason_not_understood: I could not make a new plan from your reason, so nothing ran.
nothing_to_approve: Nothing here is waiting for approval.
edited_title: "{title} (edited)"
edited_sql: SQL edited by you.
edited_plan: Plan edited by you.
