// Draws the frames that playback.py puts in the page, as a camera view and a top view, at the time of the slider.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const slider = document.getElementById("time");
const button = document.getElementById("play");
const TRACK = "#56b4e9", FORECAST = "#e69f00", FALSE_POSITIVE = "#cc79a7", VICTIM = "#ff7a3d";
const NO_ACTOR = -1;
const PIXELS_PER_METRE = 22, METRES_BEHIND = 12;
const TIME_DIGITS = Number.isInteger(10 * data.step) ? 1 : 2;

const shown = (name) => document.querySelector(`input[name=${name}]`)?.checked;

function traceBox(context, [x, y, heading, length, width], margin = 0) {
  context.save();
  context.translate(x, y);
  context.rotate(heading);
  context.beginPath();
  context.rect(-length / 2 - margin, -width / 2 - margin, length + 2 * margin, width + 2 * margin);
  context.restore();
}

function fillBox(context, box, colour) {
  traceBox(context, box);
  context.fillStyle = colour;
  context.fill();
}

function strokeLine(context, points, colour, width) {
  context.beginPath();
  points.forEach(([x, y]) => context.lineTo(x, y));
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.lineJoin = "round";
  context.stroke();
}

function writeLabel(context, text, x, y, colour) {
  context.font = "600 22px system-ui, sans-serif";
  context.lineWidth = 5;
  context.lineJoin = "round";
  context.strokeStyle = "#14181d";
  context.strokeText(text, x, y);
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

function drawPoints(context, packed, colour) {
  const centimetres = new DataView(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)).buffer);
  context.fillStyle = colour;
  for (let at = 0; at < centimetres.byteLength; at += 4) {
    context.fillRect(centimetres.getInt16(at, true) / 100 - 0.05, centimetres.getInt16(at + 2, true) / 100 - 0.05, 0.1, 0.1);
  }
}

function drawForecasts(context, frame) {
  frame.paths.forEach((modes, row) => modes.forEach((path, mode) => {
    const start = frame.tracks[row], [x, y] = path.at(-1);
    if (Math.hypot(x - start[0], y - start[1]) < 0.6) return;
    context.globalAlpha = Math.sqrt(frame.weights[row][mode]);
    strokeLine(context, [start, ...path], FORECAST, 0.12);
    context.globalAlpha *= 0.2;
    context.beginPath();
    context.arc(x, y, frame.spread[row][mode], 0, 2 * Math.PI);
    context.fillStyle = FORECAST;
    context.fill();
  }));
  context.globalAlpha = 1;
}

// A row of actors or tracks is [x, y, heading, length, width, actor id], and an actor's ends with whether it is visible.
function drawTop(canvas, run, frame) {
  const context = canvas.getContext("2d"), [x, y, heading] = frame.ego;
  const egoFrame = new DOMMatrix([PIXELS_PER_METRE, 0, 0, -PIXELS_PER_METRE, METRES_BEHIND * PIXELS_PER_METRE, canvas.height / 2]);
  const world = egoFrame.rotate(-heading * 180 / Math.PI).translate(-x, -y);
  context.reset();
  context.setTransform(world);
  for (const [kind, colour] of [["pavement", "#343a42"], ["shoulder", "#20252b"], ["parking", "#20252b"], ["driving", "#252b32"]]) {
    run.lanes.filter((lane) => lane.kind === kind).forEach((lane) => strokeLine(context, lane.points, colour, lane.width - 0.08));
  }
  run.crossings.forEach((box) => fillBox(context, box, "#3d444d"));
  run.props.forEach((box) => fillBox(context, box, "#1d2228"));
  fillBox(context, frame.ego, "#009e73");
  const victim = frame.actors.find((actor) => actor[5] === run.victim?.actor);
  if (shown("truth")) frame.actors.forEach((actor) => fillBox(context, actor, actor === victim ? VICTIM : actor[6] ? "#b9c0c9" : "#565e68"));
  if (shown("points")) {
    context.setTransform(egoFrame);
    drawPoints(context, frame.points[0], "#4b5560");
    drawPoints(context, frame.points[1], "#f0e442");
    context.setTransform(world);
  }
  if (shown("forecasts")) drawForecasts(context, frame);
  for (const track of shown("tracks") ? frame.tracks : []) {
    traceBox(context, track, 0.15);
    context.setLineDash(track[5] === NO_ACTOR ? [0.2, 0.15] : []);
    context.strokeStyle = track[5] === NO_ACTOR ? FALSE_POSITIVE : TRACK;
    context.lineWidth = 0.1;
    context.stroke();
  }
  context.resetTransform();
  context.setLineDash([]);
  if (victim && shown("truth")) {
    const at = world.transformPoint({ x: victim[0], y: victim[1] });
    writeLabel(context, run.victim.label + (victim[6] ? "" : ", not visible"), at.x + 20, at.y + 34, VICTIM);
  }
  const ending = frame === run.frames.at(-1) ? ` · ${run.ending} at ${frame.time.toFixed(TIME_DIGITS)} s` : "";
  writeLabel(context, `${frame.kph} km/h${ending}`, 16, 32, "#fff");
  strokeLine(context, [[16, canvas.height - 16], [16 + 10 * PIXELS_PER_METRE, canvas.height - 16]], "#fff", 2);
  writeLabel(context, "10 m", 16, canvas.height - 26, "#fff");
}

function drawHeat(context, { box: [left, top, right, bottom], percent }, scale) {
  const grid = new OffscreenCanvas(percent[0].length, percent.length);
  const colours = percent.flat().flatMap((chance) => [255, 150 + chance, 0, 19 * Math.sqrt(chance)]);
  grid.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(colours), grid.width), 0, 0);
  context.drawImage(grid, left * scale, top * scale, (right - left) * scale, (bottom - top) * scale);
}

async function drawCamera(canvas, run, frame, camera) {
  const image = new Image(), [width, height] = run.cameras[camera], scale = 1280 / width;
  canvas.wanted = frame;
  image.src = frame.images[camera];
  await image.decode();
  // The slider may have moved on while the image was decoded.
  if (canvas.wanted !== frame) return;
  [canvas.width, canvas.height] = [1280, height * scale];
  const context = canvas.getContext("2d");
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  if (camera === 0 && shown("forecasts")) frame.heat.forEach((grid) => drawHeat(context, grid, scale));
  for (const [left, top, right, bottom, seenBy, category, score, actor] of shown("boxes") ? frame.boxes : []) {
    if (seenBy !== camera) continue;
    const colour = actor === NO_ACTOR ? FALSE_POSITIVE : actor === run.victim?.actor ? VICTIM : TRACK;
    context.strokeStyle = colour;
    context.lineWidth = 2.5;
    context.strokeRect(left * scale, top * scale, (right - left) * scale, (bottom - top) * scale);
    if (colour === VICTIM || (run.categories[category] === "pedestrian" && (bottom - top) * scale > 90)) {
      writeLabel(context, `${run.categories[category]} ${score.toFixed(2)}`, left * scale, top * scale - 7, colour);
    }
  }
  canvas.dataset.time = frame.time;
}

function draw() {
  const time = slider.valueAsNumber, [left, right] = data.plot;
  document.getElementById("clock").value = `${time.toFixed(TIME_DIGITS)} s`;
  document.getElementById("cursor").style.left = `${100 * (left + (right - left) * time / data.end)}%`;
  document.querySelectorAll(".run").forEach((panel, index) => {
    const run = data.runs[index], frame = run.frames.findLast((each) => each.time <= time + 1e-6);
    drawTop(panel.querySelector(".top"), run, frame);
    panel.querySelectorAll(".camera").forEach((canvas, camera) => drawCamera(canvas, run, frame, camera));
  });
}

let timer = null;
const isAtEnd = () => slider.valueAsNumber + data.step > data.end + 1e-6;

function pause() {
  clearInterval(timer);
  timer = null;
  button.textContent = "Play";
}

button.addEventListener("click", () => {
  if (timer !== null) return pause();
  if (isAtEnd()) slider.value = 0;
  button.textContent = "Pause";
  timer = setInterval(() => {
    slider.stepUp();
    draw();
    if (isAtEnd()) pause();
  }, 1000 * data.step);
});
document.addEventListener("input", draw);
draw();
