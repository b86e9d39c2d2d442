# Commands, summaries and meetings that are recalled.
stage.command: Carrying out the command
help: "Describe the page that you want, or use a command:"
help.help: "/help: lists the commands."
help.remember: "/remember TEXT: keeps a fact, in your words."
help.memories: "/memories [WORDS]: lists what I remember, or searches it."
help.forget: "/forget ID or WORDS: removes one memory."
help.summarize: "/summarize: sums up this branch, and any meeting on it."
usage: "Something is missing. {usage}"
unknown_command: There is no command /{name}.
nearest_command: Did you mean /{name}?
all_commands: "The commands are: {items}."
unwanted_files: >-
  Nothing was done, because this message has no use for a file. Send it without one, or with one
  of: {items}.

memory_skipped: Memory is turned off for this message. Send it again with memory on.
known_already: "I know that already: {fact}"
replaced: "That replaces: {fact}"
no_memories: I remember nothing about you yet.
nothing_found: "I don't know: no memory bears on that."
memories_found: "The closest memories:"
more_memories: "{count:,} older ones are not shown. Search with /memories WORDS."
forgotten: I have forgotten memory {id}.
nothing_to_forget: No memory matches that, so nothing was forgotten. /memories lists them.
which_to_forget: "Nothing was forgotten, because I am not sure which you mean:"
forget_by_id: "Name one by its id, as in: /forget {id}"
forget_all: >-
  /forget removes one memory at a time. To remove them all, run `tallytree memory forget --all`.
# What the tree holds in place of a memory's text.
remembered_node: Kept as memory {ids}.
memories_node: "Listed these memories: {ids}."

heard: "This was said:"
not_heard: "I don't know: I recall nothing said about that."
nearly_heard: "The closest lines:"

# As the model is told it.
language_name: English
summarizing: Summarising the earlier messages, to fit the model's limit.
said_by.user: "User: {text}"
said_by.assistant: "Agent: {text}"
meeting_summary: "Meeting: {title}"
nothing_to_summarize: There is nothing to summarise on this branch yet.
extracted_summary: >-
  These are the main lines, as they were said. For a written summary, set TALLYTREE_MODEL_URL and
  TALLYTREE_MODEL.
model_failed_summary: The model gave no summary, so these are the main lines, as they were said.
