// Keeps the visitor's token in a cookie, and tells the server if the browser holds another.

export default function ({ data, setStateValue }) {
  const held = () => document.cookie.match(new RegExp(`(?:^|; )${data.name}=(${data.form})(;|$)`))?.[1];
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `${data.name}=${held() ?? data.token}; max-age=${data.seconds}; path=/; samesite=strict${secure}`;
  fetch(`${data.renewal}${secure && "?secure=1"}`, { method: "POST" }).catch(() => {}); // the cookie stands without it
  if (held() !== data.token) setStateValue("held", held() ?? "");
}
