mod eval;
mod guesses;
mod wire;
