"""What a family of documents tells the layout's mechanisms. Each record is data, and its defaults say nothing."""
