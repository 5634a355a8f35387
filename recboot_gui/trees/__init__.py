"""Three-way question trees: their arrays, split searches, growth and edits."""
