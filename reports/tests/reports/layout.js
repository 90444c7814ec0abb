// Gives a sentence for each thing on the page that cannot be read.
(() => {
  const faults = [];
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");

  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? background(element.parentElement) : colour;
  };
  const isDark = luminance(background(document.body)) < 0.1;
  if (isDark !== matchMedia("(prefers-color-scheme: dark)").matches) faults.push("the page has the wrong theme");

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode;
    const element = text.parentElement;
    // A listing scrolls by itself.
    if (!text.data.trim() || !element.checkVisibility() || element.closest("pre, title, select, :disabled")) continue;
    const fault = (what) => faults.push(`"${text.data.trim()}" ${what}`);
    const range = new Range();
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    const frame = (element.closest(".card") ?? document.body).getBoundingClientRect();
    if (box.left < frame.left || box.right > frame.right) fault("is cut off");

    const style = getComputedStyle(element);
    const scale = element instanceof SVGElement ? element.getScreenCTM().a : 1;
    if (Number.parseFloat(style.fontSize) * scale < 12) fault("is too small");
    const [dark, light] = [style.color, background(element)].map(luminance).sort((a, b) => a - b);
    if ((light + 0.05) / (dark + 0.05) < 4.5) fault("is too faint");

    for (const word of text.data.matchAll(/\b[a-z]{2,16}\b/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1 && !element.closest(".command")) fault(`breaks within "${word[0]}"`);
    }
  }
  for (const chart of document.querySelectorAll("svg")) {
    const texts = [...chart.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    for (const [position, [name, a]] of texts.entries()) {
      const overlaps = ([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (texts.slice(position + 1).some(overlaps)) faults.push(`"${name}" overlaps another label`);
    }
  }
  return faults;
})();
