from tests.programs import need_pettingzoo

need_pettingzoo()
