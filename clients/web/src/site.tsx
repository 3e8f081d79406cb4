import { render } from "preact";
import "./ui/theme.css";
import { Site } from "./app/Site";

render(<Site />, document.getElementById("page")!);
