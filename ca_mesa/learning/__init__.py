"""The learning models of The Model Thinker, chapter 26: any rule, in any game."""
