export default {
  cancel: "Cancel",
  close: "Close",
  failed: "Something went wrong",
  httpStatus: "The server answered with status {status}. Try again in a moment.",
  loading: "Loading…",
  offline: "Can't reach the server. Check that Tallytree is running, and try again.",
  retry: "Try again",
};
