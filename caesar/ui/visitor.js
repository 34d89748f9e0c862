// Keeps the visitor's token in a cookie, and tells the server if the browser holds another.

let kept;

export default function ({ data, setStateValue }) {
  if (kept === data.token) return;
  kept = data.token;
  const held = () => document.cookie.match(new RegExp(`(?:^|; )${data.name}=(${data.form})(;|$)`))?.[1];
  document.cookie = `${data.name}=${held() ?? data.token}; ${data.attributes[location.protocol]}`;
  const secure = location.protocol === "https:" ? "?secure=1" : "";
  fetch(data.renewal + secure, { method: "POST" }).catch(() => {}); // the cookie stands without it
  if (held() !== data.token) setStateValue("held", held() ?? "");
}
