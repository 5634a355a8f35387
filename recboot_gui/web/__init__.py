"""The interview outside the app: one web page, and a server. Nothing here loads Qt."""
