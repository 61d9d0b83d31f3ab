# Turns the gameState that the original web game saves into the engine's `new` command. That game
# stores its cells column by column, so they are transposed.
"new random board=\(.grid.cells | transpose | map(map(.value // 0))) score=\(.score)"
