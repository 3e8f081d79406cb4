import { render } from "preact";
import "./ui/theme.css";
import { App } from "./app/App";

render(<App />, document.getElementById("page")!);
