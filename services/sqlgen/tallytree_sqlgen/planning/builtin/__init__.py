"""The built-in planner: link words, read each way of linking them, bind, and decide."""
