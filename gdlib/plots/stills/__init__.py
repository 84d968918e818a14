"""The still pictures of the lessons. Each writes its own alt text from what it draws."""
