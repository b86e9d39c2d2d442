# What the model is told about each built-in tool, and about each of its arguments.
current_time:
  description: The user's date, time and time zone.
search_catalog:
  description: List the database's tables and columns. Use it before writing SQL.
  query: Words in a table's or column's name. Empty lists all.
query:
  description: Run one SELECT on the database and get its first rows.
build_page:
  description: Build, save and show a statistics page. One for each reply.
  request: What to show, in plain words, not SQL.
recall:
  description: Search what the user has said in earlier conversations.
load_skill:
  description: Read a skill's instructions.
  file: Another file that they refer to.
run_python:
  description: >-
    Run Python in a sandbox without files, network or packages. Gives the last expression's value
    and what was printed.
read_file:
  description: Read a text file in the user's workspace.
  path: Relative. Empty lists the files.
  start: How many characters to skip.
write_file:
  description: Create or replace a text file in the user's workspace.
  path: Relative.
edit_file:
  description: Replace one passage of a file in the user's workspace.
  old: Text that the file has exactly once.
