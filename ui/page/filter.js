for (const box of document.querySelectorAll("search")) {
  const input = box.querySelector("input"), tally = box.querySelector("output");
  const rows = Array.from(box.parentElement.querySelectorAll(".tree > li"));
  let texts;
  const ownText = row => {
    const parts = row.querySelectorAll("summary, dd, li, pre, .finding");
    return Array.from(parts, part => part.textContent).join(" ").toLowerCase();
  };
  box.hidden = false;
  input.addEventListener("focus", () => texts ??= rows.map(ownText));
  input.addEventListener("input", () => {
    texts ??= rows.map(ownText);
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    let found = 0, below = -1;
    for (let i = rows.length - 1; i >= 0; i--) {
      const depth = Number(rows[i].className.slice(1));
      const fits = words.every(word => texts[i].includes(word)), shown = fits || depth < below;
      if (fits) found++;
      if (shown) below = depth;
      if (rows[i].hidden === shown) rows[i].hidden = !shown;
    }
    tally.textContent = words.length ? found + " of " + rows.length : "";
  });
}
const unfold = () => document.querySelector(".tree > li:target > details")?.setAttribute("open", "");
addEventListener("hashchange", unfold);
unfold();
