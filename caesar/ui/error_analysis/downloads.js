// Presses the hidden download button that the server has just made, once for each mark.

const fetched = new Set();

export default function ({ data: { mark } }) {
  const timer = setInterval(() => {
    const button = document.querySelector(`.st-key-download-${mark} button:enabled`);
    if (button && !fetched.has(mark)) button.click();
    if (button) fetched.add(mark);
    if (fetched.has(mark)) clearInterval(timer);
  }, 50);
  return () => clearInterval(timer);
}
