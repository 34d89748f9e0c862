// A picture's slider. Every frame is already in the page, so moving it asks nothing of a server.

function showFrame(slider) {
  const exhibit = slider.closest(".exhibit");
  for (const frame of exhibit.querySelectorAll("[data-frame]")) {
    frame.classList.toggle("shown", frame.dataset.frame === slider.value);
  }
  slider.ariaValueText = exhibit.querySelector(".stops").children[slider.value].textContent;
  const button = exhibit.querySelector(".onwards");
  button.dataset.label ??= button.textContent;
  button.style.minWidth ||= `${button.offsetWidth / parseFloat(getComputedStyle(button).fontSize)}em`;
  button.textContent = slider.value === slider.max ? "Start again" : button.dataset.label;
}

document.addEventListener("input", ({ target }) => target.matches(".slider input") && showFrame(target));
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".slider .onwards")) return;
  const slider = target.parentElement.querySelector("input");
  slider.value = slider.value === slider.max ? 0 : Number(slider.value) + 1;
  showFrame(slider);
});
