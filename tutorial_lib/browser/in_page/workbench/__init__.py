"""The Workbench's Python. The page stores the project, and sends what each action needs of it."""
