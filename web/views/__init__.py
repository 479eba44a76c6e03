"""What each page shows, as the documents that the API returns. Their fields are public."""
