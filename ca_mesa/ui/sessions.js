// Runs before Solara's scripts, and is called with the prefix of the app's paths.
(prefix) => {
  // When a class arrives at once, a tab can get its page and still be too late for a place.
  const TRY_LATER = 1013;
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("close", (event) => event.code === TRY_LATER && location.reload());
    }
  };

  // A visit that goes round the proxy may lack the prefix, which the page expects in its address.
  const { pathname, search, hash } = location;
  if (!`${pathname}/`.startsWith(`${prefix}/`)) {
    history.replaceState(history.state, "", prefix + pathname + search + hash);
  }
}
