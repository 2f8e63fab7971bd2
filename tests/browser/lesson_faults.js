/** What is off a chart, overlapping, misplaced or out of view in the lesson on the page. */
async () => {
  // A chart is redrawn a frame after a new width is noticed, and then its marks glide.
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
  const faults = [];
  const visible = (root, selector) =>
    [...root.querySelectorAll(selector)].filter((element) => element.getClientRects().length);
  const box = (element) => element.getBoundingClientRect();
  const distance = ([x, y], { left, right, top, bottom }) =>
    Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
  const SLACK = 3; // a text's box is this much larger than its letters

  for (const plot of visible(document, "#lessons .plot")) {
    const frame = box(plot);
    const marks = visible(plot, ".marks > g").map((mark) => {
      const { e, f } = mark.getScreenCTM();
      return [e, f];
    });
    if (marks.some((mark) => distance(mark, frame) > 0)) faults.push("a mark is off the chart");
    const texts = visible(plot, "text");
    texts.forEach((text, index) => {
      const [own, words] = [box(text), text.textContent];
      const beyond = [
        frame.left - own.left,
        own.right - frame.right,
        frame.top - own.top,
        own.bottom - frame.bottom,
      ];
      if (Math.max(...beyond) > SLACK) faults.push(`"${words}" runs off the edge`);
      for (const other of texts.slice(0, index)) {
        const { left, right, top, bottom } = box(other);
        const across = Math.min(own.right, right) - Math.max(own.left, left);
        const down = Math.min(own.bottom, bottom) - Math.max(own.top, top);
        if (across > 1 && down > SLACK) faults.push(`"${words}" overlaps "${other.textContent}"`);
      }
      if (!text.dataset.at || text.parentNode.querySelector(".leader")) return;
      const [x, y] = text.dataset.at.split(",").map(Number);
      const owner = [frame.x + x, frame.y + y];
      // Marks that touch are one place, and a label beside either is beside both.
      const apart = marks.filter(([u, v]) => Math.hypot(u - owner[0], v - owner[1]) > 20);
      if (apart.some((mark) => distance(mark, own) < distance(owner, own) - SLACK))
        faults.push(`"${words}" is nearer to another mark than to its own`);
    });
  }
  for (const block of visible(document, "#lessons section :is(.numbers, .math.block, .pool)"))
    if (block.scrollWidth > block.clientWidth + 1)
      faults.push(`out of view: the end of ${block.textContent.slice(0, 60)}`);
  for (const { firstChild: name } of visible(document, "#lessons .tag bdi"))
    for (const { 0: word, index } of name.data.matchAll(/\b[a-z]{2,10}\b/gi)) {
      const letters = new Range();
      letters.setStart(name, index);
      letters.setEnd(name, index + word.length);
      if (letters.getClientRects().length > 1) faults.push(`"${word}" is broken across lines`);
    }
  for (const slot of visible(document, "#lessons [data-live]"))
    if (/^–?$|undefined|NaN/.test(slot.textContent)) faults.push(`no ${slot.dataset.live}`);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
};
