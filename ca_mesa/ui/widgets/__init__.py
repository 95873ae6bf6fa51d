"""The browser's side of the app: one widget, and the Vue components within it."""
