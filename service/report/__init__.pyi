from .comparisons import comparison_figures as comparison_figures
from .figure import Figure as Figure
from .maps import map_figure as map_figure
from .run_page import notebook_html as notebook_html
from .run_page import render_report as render_report
from .runs import run_figures as run_figures
from .sets import set_figures as set_figures
