// Python's data, and the indexes into it that would only have made the file larger.

/** Each node's `size`, `first` row and outer children, and the tip of each row and name. Children come first. */
function indexTree(tree, names) {
  const { parent, y, taxa } = tree;
  const [top, bottom] = [[...parent.keys()], [...parent.keys()]];
  const size = parent.map((_, node) => Number(node < taxa.length));
  const [first, tips] = [[...y], Array(taxa.length)];
  parent.forEach((above, node) => {
    if (node < taxa.length) tips[y[node]] = node;
    if (above < 0) return;
    if (!size[above] || y[node] < y[top[above]]) [top[above], first[above]] = [node, first[node]];
    if (!size[above] || y[node] > y[bottom[above]]) bottom[above] = node;
    size[above] += size[node];
  });
  const own = taxa.map((taxon) => names[taxon]);
  Object.assign(tree, { top, bottom, size, first, tips, names: own, tipOf: new Map(own.map((name, tip) => [name, tip])) });
}

export async function unpack(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const { tree, tangle } of data.methods) {
    for (const each of tangle ? [tree, tangle.left, tangle.right] : [tree]) indexTree(each, data.names);
  }
  return data;
}
