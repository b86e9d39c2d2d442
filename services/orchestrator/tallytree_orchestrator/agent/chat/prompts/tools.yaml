# What the model is told about each tool. Every argument is a required string.
current_time:
  description: The user's date, time and time zone.
  arguments: {}
recall:
  description: Search what the user has said in earlier conversations.
  arguments:
    query: What to look for.
search_catalog:
  description: List the database's tables and columns. Use it before writing SQL.
  arguments:
    query: Words in a table's or column's name. Empty lists all.
query:
  description: Run one SELECT on the database and get its first rows.
  arguments:
    sql: The statement.
