for (const heading of document.querySelectorAll("thead th")) {
  const sort = () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const byNumber = (a, b) => {
      const [x, y] = [parseFloat(text(a)), parseFloat(text(b))];
      return Number.isNaN(x) || Number.isNaN(y) ? Number.isNaN(x) - Number.isNaN(y) : sign * (x - y);
    };
    const byText = (a, b) =>
      sign * text(a).localeCompare(text(b), document.documentElement.lang, { numeric: true });
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort(heading.classList.contains("n") ? byNumber : byText));
  };
  heading.tabIndex = 0;
  heading.addEventListener("click", sort);
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sort());
}
