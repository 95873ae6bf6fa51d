"""The Mesa face of a compiled model whose round is a fixed list of stages.

Stock agents run as compiled ranges, and an agent that overrides a stage has its method called.
Nothing here knows what the stages do.
"""
