"""A run's charts, as data. The browser draws them in the app, and ``figures`` for print."""
