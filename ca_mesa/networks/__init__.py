"""Who watches whom: the form that compiled code reads, and the ways to make one."""
