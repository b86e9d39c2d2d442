// Not a module, so that it runs before anything is drawn and a dark page never flashes white.
{
  let chosen = null;
  try {
    chosen = JSON.parse(localStorage.getItem("tallytree:theme") ?? "null");
  } catch {
    // Storage is turned off: follow the system.
  }
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme = ["light", "dark"].includes(chosen) ? chosen : system;
}
