"""One tree layout, and the text drawing, figures and page that use it."""
