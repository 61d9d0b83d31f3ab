// Loads the game, and says so if any part of it does not arrive.
try {
  await import("./page.mjs");
} catch (error) {
  const message = document.getElementById("message");
  message?.replaceChildren("The game did not load. Check the connection, and reload the page.");
  message?.classList.remove("busy");
  console.error(error);
}

export {};
