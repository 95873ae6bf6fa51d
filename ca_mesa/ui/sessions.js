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

  // Solara expects the prefix in the address, but leaves it out when it changes the page.
  const prefixed = (address) => {
    const url = new URL(address, location);
    if (!`${url.pathname}/`.startsWith(`${prefix}/`)) url.pathname = prefix + url.pathname;
    return url;
  };
  const pushState = history.pushState.bind(history);
  history.pushState = (state, title, address) => pushState(state, title, prefixed(address));
  history.replaceState(history.state, "", prefixed(location.href));
}
