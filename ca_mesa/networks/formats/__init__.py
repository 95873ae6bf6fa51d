"""One reader for each kind of network file. Each gives ``Ties``, or raises a ``Doubt``."""
