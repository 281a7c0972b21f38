"""Results for people to read: tables and sentences for the terminal, figures, and HTML pages."""
