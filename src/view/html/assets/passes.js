// Shows one pass at a time, chosen by the slider or by its name.

for (const pane of document.querySelectorAll(".pane.passes")) {
  const slider = pane.querySelector("input");
  if (!slider) continue;
  const buttons = [...pane.querySelectorAll("button")];
  const slides = [...pane.querySelectorAll(".slide")];

  /** @param {number} selectedIndex */
  const showSlide = (selectedIndex) => {
    slider.valueAsNumber = selectedIndex;
    slider.ariaValueText = buttons[selectedIndex].textContent;
    slides.forEach((slide, index) => slide.toggleAttribute("hidden", index !== selectedIndex));
    buttons.forEach((button, index) => (button.ariaCurrent = String(index === selectedIndex)));
    pane.querySelector(".scroll")?.scrollTo(0, 0);
  };
  slider.addEventListener("input", () => showSlide(slider.valueAsNumber));
  buttons.forEach((button, index) => button.addEventListener("click", () => showSlide(index)));
  showSlide(0);
}
