# Turns the original web game's saved gameState, whose cells go column by column, into `new`.
"new random board=\(.grid.cells | transpose | map(map(.value // 0))) score=\(.score)"
